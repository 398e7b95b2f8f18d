#include "measure/studying.h"
#include "project/machines.h"

#include <QProcess>
#include <fmt/core.h>

#include <csignal>

#include <unistd.h>

namespace kiln::test {
namespace {

using namespace testing;

/// This machine once more, behind an sshd of the test's own on loopback.
class OtherMachine : public Studying {
protected:
    void SetUp() override {
        for (const char* key : {"host", "user"})
            ASSERT_EQ(execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", files() / key})
                          .status,
                      0);
        m_port = std::stoi(python("import socket\ns = socket.socket()\ns.bind(('127.0.0.1', 0))\n"
                                  "print(s.getsockname()[1])",
                                  files().folder())
                               .output);
        files().write("sshd.conf",
                      fmt::format("ListenAddress 127.0.0.1:{}\nHostKey \"{}\"\nAuthorizedKeysFile "
                                  "\"{}\"\nStrictModes no\nPidFile none\nUsePAM yes\n"
                                  "PasswordAuthentication no\nKbdInteractiveAuthentication no\n",
                                  m_port, (files() / "host").string(),
                                  (files() / "user.pub").string()));
        files().write(
            "kiln/machines.toml",
            fmt::format("[far]\nlauncher = ['ssh', '-F', 'none', '-p', '{}', '-i', '{}', "
                        "'-oBatchMode=yes', '-oStrictHostKeyChecking=no', "
                        "'-oUserKnownHostsFile=/dev/null', '127.0.0.1']\n"
                        "worker = '{}'\ncopies = 2\n",
                        m_port, (files() / "user").string(),
                        std::filesystem::path(KILN_CLI).replace_filename("kiln-worker").string()));
        // As root, sshd needs the folder that its service would make.
        if (geteuid() == 0)
            std::filesystem::create_directories("/run/sshd");
        openDoor();
    }

    void TearDown() override { closeDoor(); }

    void openDoor() {
        m_server.setReadChannel(QProcess::StandardError);
        m_server.start("/usr/sbin/sshd",
                       {"-D", "-e", "-f", QString::fromStdString(files() / "sshd.conf")});
        QByteArray said;
        while (!said.contains("listening") && m_server.waitForReadyRead())
            said += m_server.readAll();
        ASSERT_THAT(said.toStdString(), HasSubstr("listening"));
    }

    void closeDoor() {
        m_server.terminate();
        m_server.waitForFinished();
    }

    static Inventory remote() {
        Inventory found;
        found.add(discoverRemote(readMachines(found.problems)));
        return found;
    }

private:
    const Environment m_settings{"XDG_CONFIG_HOME", files().folder()};
    const Environment m_cache{"XDG_CACHE_HOME", files() / "cache"};
    int m_port = 0;
    QProcess m_server;
};

TEST_F(OtherMachine, IsComparedWithThisOne) {
    const Inventory found = remote();
    ASSERT_THAT(found.devices, Not(IsEmpty())) << messagesOf(found.problems);
    const Study study = compare(load(doubling, doublingProject()), {{found.devices.front()}});
    ASSERT_THAT(study, Ended(Status::Ok));
    EXPECT_THAT(study.results.back().device, EndsWith(" @ far"));
    EXPECT_TRUE(study.results.back().verified);

    closeDoor();
    EXPECT_THAT(remote().problems, Says("far"));
}

TEST_F(OtherMachine, LosesNoFinishedResultWithTheConnection) {
    const Inventory found = remote();
    ASSERT_THAT(found.devices, Not(IsEmpty())) << messagesOf(found.problems);
    const kiln::Setup setup = load(
        doubling, doublingProject("ROUNDS = { value = 1, sweep = [100, 200, 300, 400, 500, 600, "
                                  "700, 800, 900, 1000, 1100, 1200] }"));
    const Study cut = tune(setup, {{found.devices.front()}},
                           {{}, [this](const Study& soFar) {
                                if (soFar.results.empty())
                                    return;
                                closeDoor();
                                for (const int client : workersOf(getpid(), "ssh"))
                                    kill(client, SIGKILL);
                            }});
    EXPECT_THAT(cut.diagnostics, Says("cannot be reached"));
    EXPECT_THAT(statusesOf(cut), AllOf(SizeIs(8), Each(Status::Ok)));

    openDoor();
    const Study whole = tune(setup, {.devices = {found.devices.front()}, .resumes = true});
    EXPECT_THAT(statusesOf(whole), AllOf(SizeIs(12), Each(Status::Ok)));
    EXPECT_GE(keptOf(cut, whole), 3);
}

} // namespace
} // namespace kiln::test
