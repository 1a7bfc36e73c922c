#include "engine/remote/server.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <termios.h>

#include <array>
#include <mutex>

#include "engine/model/limits.h"
#include "engine/platform/descriptor.h"
#include "engine/platform/write_file.h"
#include "engine/protocol/remote_messages.h"

namespace breakeven {
namespace {

/// `ssh -tt` and `srun --pty` put a terminal in the way, which would echo the order and cut it at 4095 bytes.
class UnbufferedTerminal {
public:
    explicit UnbufferedTerminal(int input) : input_(input), is_terminal_(tcgetattr(input, &usual_) == 0) {
        if (is_terminal_) {
            termios unbuffered = usual_;
            unbuffered.c_lflag &= ~(ICANON | ECHO);
            tcsetattr(input_, TCSANOW, &unbuffered);
        }
    }
    ~UnbufferedTerminal() {
        if (is_terminal_) {
            tcsetattr(input_, TCSANOW, &usual_);
        }
    }
    UnbufferedTerminal(const UnbufferedTerminal&) = delete;
    UnbufferedTerminal& operator=(const UnbufferedTerminal&) = delete;

private:
    int input_;
    termios usual_{};
    bool is_terminal_;
};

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

/// False at the end of the input.
bool receive(int input, std::string& text) {
    std::array<char, 4096> bytes{};
    const ssize_t count = read(input, bytes.data(), bytes.size());
    text.append(bytes.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
    return count > 0 || (count < 0 && errno == EINTR);
}

JobRequest greet(int input, Sender& sender) {
    const UnbufferedTerminal terminal(input);
    sender.send('\n' + encode_hello({})); // A login banner may not have ended its line.
    std::string text;
    while (!text.ends_with('\n') && text.size() <= limits::line_bytes) {
        if (!receive(input, text)) {
            throw std::runtime_error("No plan came on standard input. The command must pass it on: ssh -n does not.");
        }
    }
    try {
        return decode_job_request(text);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(std::string("The plan on standard input is damaged: ") + error.what() + '.');
    }
}

/// Until `ended` can be read, or the near side has gone.
void send_heartbeats(int input, const Descriptor& ended, Sender& sender) {
    const auto heartbeat_milliseconds = static_cast<int>(Hello{}.heartbeat_seconds * 1e3);
    std::array<pollfd, 2> watched{{{input, POLLIN}, {ended.get(), POLLIN}}};
    for (bool connected = true; connected && watched[1].revents == 0;) {
        std::string unwanted;
        poll(watched.data(), watched.size(), heartbeat_milliseconds);
        connected = watched[0].revents != 0 ? receive(input, unwanted) : watched[1].revents != 0 || sender.send("");
    }
}

} // namespace

Ending serve_client(int input, int output, const Folders& folders) {
    Sender sender(output);
    const JobRequest order = greet(input, sender);
    const Descriptor ended(eventfd(0, EFD_CLOEXEC));
    Ending ending = Ending::stopped;
    const auto tell = [&](const Event& event) {
        const auto* finished = std::get_if<Finished>(&event);
        ending = finished != nullptr ? finished->ending : ending;
        if (!sender.send(encode_event(event)) || finished != nullptr) {
            eventfd_write(ended.get(), 1);
        }
    };
    {
        Engine engine(tell, folders);
        if (order.job == Job::run) {
            engine.run(order.plan, order.ceilings);
        } else {
            engine.survey(order.plan.gpu_index, order.ceilings);
        }
        send_heartbeats(input, ended, sender);
    }
    return ending;
}

} // namespace breakeven
