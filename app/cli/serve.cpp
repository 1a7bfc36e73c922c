#include <unistd.h>

#include "app/cli/commands.h"
#include "engine/remote/server.h"

namespace breakeven::cli {

Exit execute(const ServeCommand& /*command*/) {
    const Ending ending = serve_client(STDIN_FILENO, STDOUT_FILENO);
    return ending == Ending::done ? Exit::done : ending == Ending::stopped ? Exit::interrupted : Exit::failed;
}

} // namespace breakeven::cli
