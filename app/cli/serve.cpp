#include <unistd.h>

#include "app/cli/commands.h"
#include "engine/remote/server.h"

namespace breakeven::cli {

Exit execute(const ServeCommand& /*command*/) {
    const protocol::Ending ending = remote::serve_client(STDIN_FILENO, STDOUT_FILENO);
    return ending == protocol::Ending::done      ? Exit::done
           : ending == protocol::Ending::stopped ? Exit::interrupted
                                                 : Exit::failed;
}

} // namespace breakeven::cli
