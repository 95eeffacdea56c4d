#include "app/platform/platform.h"

#include <QSocketNotifier>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

namespace hw::app::platform {
namespace {

/// Where the signal handler, which can do little else, writes a byte.
std::atomic<int> interruptPipe = -1;

void noteInterrupt(int /*signal*/) {
    const int error = errno;
    [[maybe_unused]] const auto written = write(interruptPipe, "!", 1);
    errno = error;
}

class InterruptListener : public QObject {
public:
    InterruptListener(QObject* context, std::array<int, 2> ends, const std::function<void()>& then)
        : QObject(context),
          m_ends(ends),
          m_notifier(ends[0], QSocketNotifier::Read),
          m_formerPipe(interruptPipe.exchange(ends[1])) {
        connect(&m_notifier, &QSocketNotifier::activated, this, [from = ends[0], then] {
            if (char byte = 0; read(from, &byte, 1) == 1)
                then();
        });
        struct sigaction action{};
        action.sa_handler = noteInterrupt;
        action.sa_flags = SA_RESTART;
        sigemptyset(&action.sa_mask);
        sigaction(SIGINT, &action, &m_formerInterrupt);
        sigaction(SIGTERM, &action, &m_formerTerminate);
        // Under nohup a hangup is ignored, and must stay so.
        sigaction(SIGHUP, nullptr, &m_formerHangUp);
        if (m_formerHangUp.sa_handler != SIG_IGN)
            sigaction(SIGHUP, &action, nullptr);
    }

    ~InterruptListener() override {
        sigaction(SIGINT, &m_formerInterrupt, nullptr);
        sigaction(SIGTERM, &m_formerTerminate, nullptr);
        sigaction(SIGHUP, &m_formerHangUp, nullptr);
        interruptPipe = m_formerPipe;
        m_notifier.setEnabled(false);
        for (const int end : m_ends)
            close(end);
    }

private:
    std::array<int, 2> m_ends;
    QSocketNotifier m_notifier;
    int m_formerPipe;
    struct sigaction m_formerInterrupt{};
    struct sigaction m_formerTerminate{};
    struct sigaction m_formerHangUp{};
};

} // namespace

void raiseDescriptorLimit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    // macOS says that there is no hard limit, and then refuses more than its own.
    for (const rlim_t wanted : {rlim_t{65536}, rlim_t{10240}}) {
        const rlimit raised{std::min(wanted, limit.rlim_max), limit.rlim_max};
        if (raised.rlim_cur <= limit.rlim_cur || setrlimit(RLIMIT_NOFILE, &raised) == 0)
            return;
    }
}

void onInterrupt(QObject* context, const std::function<void()>& then) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) {
        qErrnoWarning("an interrupt will end this program at once, for want of a pipe");
        return;
    }
    for (const int end : ends) {
        fcntl(end, F_SETFD, FD_CLOEXEC);
        fcntl(end, F_SETFL, O_NONBLOCK);
    }
    new InterruptListener(context, ends, then);
}

} // namespace hw::app::platform
