// A distribution's Qt is not built for ThreadSanitizer, which therefore cannot see how Qt orders two threads. This
// tells it: what came before a queued call happens before the call, and a call or a thread that is waited for
// happens before the wait returns. The `threads` preset has the linker send Highwater's own calls through here; the
// names are those of Qt 6.4's functions.
#ifdef __SANITIZE_THREAD__

#include <QCoreApplication>
#include <QFutureInterface>
#include <QThread>
#include <QThreadPool>

#include <pthread.h>
#include <sanitizer/tsan_interface.h>
#include <threads.h>

#define HW_INVOKE(prefix)                                                                                          \
    prefix##_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv

namespace {

/// Stands between Qt and a call, to mark each time that the call passes from one thread to another.
class MarkedCall : public QtPrivate::QSlotObjectBase {
public:
    explicit MarkedCall(QSlotObjectBase* call) : QSlotObjectBase(&handle), m_call(call) { __tsan_release(this); }

private:
    static void handle(int which, QSlotObjectBase* base, QObject* receiver, void** arguments, bool* /*equal*/) {
        __tsan_acquire(base);
        auto* self = static_cast<MarkedCall*>(base);
        if (which == Call) {
            self->m_call->call(receiver, arguments);
            __tsan_release(base);
        } else if (which == Destroy) {
            self->m_call->destroyIfLastRef();
            delete self;
        }
    }

    QSlotObjectBase* m_call;
};

} // namespace

extern "C" bool HW_INVOKE(__real_)(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*);
extern "C" bool HW_INVOKE(__wrap_)(QObject* receiver, QtPrivate::QSlotObjectBase* call, Qt::ConnectionType type,
                                   void* result) {
    auto* marked = new MarkedCall(call);
    if (type != Qt::BlockingQueuedConnection)
        return HW_INVOKE(__real_)(receiver, marked, type, result);
    marked->ref();
    const bool invoked = HW_INVOKE(__real_)(receiver, marked, type, result);
    __tsan_acquire(marked);
    marked->destroyIfLastRef();
    return invoked;
}

extern "C" void __real__ZN7QThread5startENS_8PriorityE(QThread*, QThread::Priority);
extern "C" void __wrap__ZN7QThread5startENS_8PriorityE(QThread* thread, QThread::Priority priority) {
    QObject::connect(thread, &QThread::finished, [thread] {
        // Qt would do this next, unseen.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        __tsan_release(thread);
    });
    __real__ZN7QThread5startENS_8PriorityE(thread, priority);
}

extern "C" bool __real__ZN7QThread4waitE14QDeadlineTimer(QThread*, QDeadlineTimer);
extern "C" bool __wrap__ZN7QThread4waitE14QDeadlineTimer(QThread* thread, QDeadlineTimer limit) {
    const bool ended = __real__ZN7QThread4waitE14QDeadlineTimer(thread, limit);
    if (ended)
        __tsan_acquire(thread);
    return ended;
}

extern "C" void __real__ZN11QThreadPool5startESt8functionIFvvEEi(QThreadPool*, std::function<void()>, int);
extern "C" void __wrap__ZN11QThreadPool5startESt8functionIFvvEEi(QThreadPool* pool, std::function<void()> work,
                                                                 int priority) {
    auto* given = new std::function<void()>(std::move(work));
    __tsan_release(given);
    const auto marked = [given] {
        __tsan_acquire(given);
        const std::unique_ptr<std::function<void()>> taken(given);
        (*taken)();
    };
    __real__ZN11QThreadPool5startESt8functionIFvvEEi(pool, marked, priority);
}

// Whoever lets go of a future's result last destroys it, after all the others have let go.
extern "C" bool __real__ZNK20QFutureInterfaceBase6derefTEv(QFutureInterfaceBase*);
extern "C" bool __wrap__ZNK20QFutureInterfaceBase6derefTEv(QFutureInterfaceBase* future) {
    void* result = &future->resultStoreBase();
    __tsan_release(result);
    const bool othersHoldIt = __real__ZNK20QFutureInterfaceBase6derefTEv(future);
    if (!othersHoldIt)
        __tsan_acquire(result);
    return othersHoldIt;
}

// librdkafka starts C11 threads, which crash under a sanitizer that knows only of pthread_create.
extern "C" int thrd_create(thrd_t* thread, thrd_start_t function, void* argument) {
    using Start = std::pair<thrd_start_t, void*>;
    const auto run = [](void* given) {
        const std::unique_ptr<Start> start(static_cast<Start*>(given));
        return reinterpret_cast<void*>(intptr_t{start->first(start->second)});
    };
    return pthread_create(thread, nullptr, run, new Start(function, argument)) == 0 ? thrd_success : thrd_error;
}

extern "C" int thrd_join(thrd_t thread, int* result) {
    void* returned = nullptr;
    if (pthread_join(thread, &returned) != 0)
        return thrd_error;
    if (result)
        *result = static_cast<int>(reinterpret_cast<intptr_t>(returned));
    return thrd_success;
}

extern "C" const char* __tsan_default_options() {
    // QProcess starts a child in a way that the sanitizer takes for a fork of this process.
    return "ignore_noninstrumented_modules=1:report_thread_leaks=0:detect_deadlocks=0:die_after_fork=0";
}

#endif
