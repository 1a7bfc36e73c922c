#include "engine/measure/serve.h"
#include "kernels/cpu/processor.h"

int main() {
    return breakeven::measure::serve(breakeven::cpu::make_builtin_backend);
}
