#include "engine/remote/server.h"

#include <mutex>

#include "engine/model/limits.h"
#include "engine/platform/streams.h"
#include "engine/protocol/remote_messages.h"
#include "engine/schedule/engine.h"

namespace breakeven {
namespace {

/// Whole lines, from either thread.
class Sender {
public:
    explicit Sender(int output) : output_(output) {}

    /// False once nobody listens.
    bool send(const std::string& line) {
        const std::lock_guard lock(mutex_);
        return write_all(output_, line + '\n');
    }

private:
    int output_;
    std::mutex mutex_;
};

JobRequest greet(int input, Sender& sender) {
    const auto terminal = unbuffer_terminal(input); // `ssh -tt` and `srun --pty` put one in the way.
    sender.send('\n' + encode_hello({}));           // A login banner may not have ended its line.
    std::string text;
    while (!text.ends_with('\n') && text.size() <= limits::line_bytes) {
        if (!read_some(input, text)) {
            throw std::runtime_error("No plan came on standard input. The command must pass it on: ssh -n does not.");
        }
    }
    try {
        return decode_job_request(text);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(std::string("The plan on standard input is damaged: ") + error.what() + '.');
    }
}

/// Until the job has ended, or the client has gone.
void send_heartbeats(int input, const Wakeup& ended, Sender& sender) {
    for (bool going = true; going;) {
        const std::vector<bool> readable = wait_readable({input, ended.descriptor()}, Hello{}.heartbeat_seconds);
        std::string unwanted;
        going = !readable[1] && (readable[0] ? read_some(input, unwanted) : sender.send(""));
    }
}

} // namespace

Ending serve_client(int input, int output, const Folders& folders) {
    Sender sender(output);
    const JobRequest request = greet(input, sender);
    const Wakeup ended;
    Ending ending = Ending::stopped;
    const auto tell = [&](const Event& event) {
        const auto* finished = std::get_if<Finished>(&event);
        ending = finished != nullptr ? finished->ending : ending;
        if (!sender.send(encode_event(event)) || finished != nullptr) {
            ended.wake();
        }
    };
    {
        Engine engine(tell, folders);
        engine.add(request);
        send_heartbeats(input, ended, sender);
    }
    return ending;
}

} // namespace breakeven
