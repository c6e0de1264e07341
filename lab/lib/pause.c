/* The first process of a pod: it holds the namespaces open, reaps orphans, and ends when asked to. */
#include <signal.h>
#include <unistd.h>

static void quit(int number) {
  (void)number;
  _exit(0);
}

int main(void) {
  signal(SIGINT, quit);
  signal(SIGTERM, quit);
  signal(SIGCHLD, SIG_IGN);
  for (;;) {
    pause();
  }
}
