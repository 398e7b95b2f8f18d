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

    /// From a job: runs `call` on the owner's thread, unless this is gone by then.
    void post(std::function<void()> call) {
        QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
    }

private:
    QThreadPool m_pool;
};

/// A view's line to the worker that holds the buffers. One query is under way at a time, and of
/// those that wait only the newest is sent, so a view that scrolls fast never falls behind.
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
        m_waiting = [this, worker = std::move(worker), query = std::move(query),
                     done = std::move(done)] {
            m_background.start(
                [worker, query, stop = m_stop.get_token()] { return worker->call(query, {stop}); },
                [this, done](const auto& reply) {
                    m_busy = false;
                    done(reply);
                    sendWaiting();
                });
        };
        sendWaiting();
    }

private:
    void sendWaiting() {
        if (m_waiting && !m_busy) {
            m_busy = true;
            std::exchange(m_waiting, {})();
        }
    }

    std::function<void()> m_waiting;
    bool m_busy = false;
    std::stop_source m_stop;
    Background m_background;
};

} // namespace kiln
