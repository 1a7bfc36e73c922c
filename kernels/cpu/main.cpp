#include "engine/measure/serve.h"
#include "kernels/cpu/backend.h"

int main() {
    return breakeven::serve(breakeven::cpu::make_backend);
}
