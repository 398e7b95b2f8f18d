#pragma once

#include "worker/client/worker.h"

#include <QObject>
#include <QThreadPool>

namespace kiln {

/// A thread that does jobs in order, and hands their results back to the thread that owns it. It
/// waits for the job in hand when it goes, and drops the rest.
class Background : public QObject {
public:
    Background() {
        m_pool.setMaxThreadCount(1);
        m_pool.setExpiryTimeout(-1);
    }
    ~Background() override { m_pool.clear(); }
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    void start(std::function<void()> job) { m_pool.start(std::move(job)); }

    template <class Job, class Done>
    void start(Job job, Done done) {
        start([this, job = std::move(job), done = std::move(done)] {
            post([done, result = job()] { done(result); });
        });
    }

    void wait() { m_pool.waitForDone(); }

    /// From a job: runs `call` on the owner's thread, unless this is gone by then.
    void post(std::function<void()> call) {
        QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
    }

private:
    QThreadPool m_pool;
};

/// One job is under way at a time, and of those that wait only the newest is done, so that a view
/// that asks fast never falls behind.
class NewestOnly {
public:
    /// `done` gets the job's result, on this thread.
    template <class Job, class Done>
    void start(Job job, Done done) {
        m_waiting = [this, job = std::move(job), done = std::move(done)] {
            m_background.start(job, [this, done](const auto& result) {
                m_busy = false;
                done(result);
                startWaiting();
            });
        };
        startWaiting();
    }

    [[nodiscard]] bool isIdle() const { return !m_busy; }

private:
    void startWaiting() {
        if (m_waiting && !m_busy) {
            m_busy = true;
            std::exchange(m_waiting, {})();
        }
    }

    std::function<void()> m_waiting;
    bool m_busy = false;
    Background m_background;
};

/// A view's line to the worker that holds the buffers, on which the newest query wins.
class QueryLine {
public:
    QueryLine() = default;
    QueryLine(const QueryLine&) = delete;
    QueryLine& operator=(const QueryLine&) = delete;
    /// Views last as long as the window, so by now the worker is of no more use.
    ~QueryLine() { m_stop.request_stop(); }

    /// `done` gets the query's `Outcome`, on this thread.
    template <class Query, class Done>
    void ask(std::shared_ptr<Worker> worker, Query query, Done done) {
        m_line.start([worker = std::move(worker), query = std::move(query),
                      stop = m_stop.get_token()] { return worker->call(query, {stop}); },
                     std::move(done));
    }

private:
    std::stop_source m_stop;
    NewestOnly m_line;
};

} // namespace kiln
