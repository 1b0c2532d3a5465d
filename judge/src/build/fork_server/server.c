// Preloaded into a program, this runs after its libraries are ready and before any code of its own.
// It then forks a copy for each run. sys/unix/fork_server.rs describes the messages.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static char request[4096];

// Takes the streams of one run, and puts its arguments in place of the last ones.
static void receive(int judge, char **end) {
    int streams[3];
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof streams)];
    } control;
    struct iovec part = {request, sizeof request};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    ssize_t length = recvmsg(judge, &message, 0);
    if (length <= 0 || !CMSG_FIRSTHDR(&message)) _exit(1);
    memcpy(streams, CMSG_DATA(&control.header), sizeof streams);
    for (int number = 0; number < 3; number++) {
        dup2(streams[number], number);
        close(streams[number]);
    }
    close(judge);
    for (ssize_t at = length - 2; at >= 0; at--) {
        if (request[at] == 0) *--end = request + at + 1;
    }
}

__attribute__((constructor)) static void serve(int count, char **arguments) {
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    int judge = dup(1);
    for (;;) {
        pid_t copy = fork();
        if (copy == 0) {
            setpgid(0, 0);
            receive(judge, arguments + count);
            return;
        }
        int status;
        struct rusage used;
        if (copy < 0 || wait4(copy, &status, 0, &used) < 0) _exit(1);
        kill(-copy, SIGKILL);
        long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
        long micros = seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        char reply[64];
        int length = snprintf(reply, sizeof reply, "%d %ld %ld\n", status, micros, used.ru_maxrss);
        if (write(judge, reply, length) != length) _exit(1);
    }
}
