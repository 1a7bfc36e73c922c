#include "engine/measure/serve.h"
#include "kernels/cpu/backend.h"

int main() {
    return breakeven::measure::serve(breakeven::cpu::make_backend);
}
