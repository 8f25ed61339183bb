/* Preloaded into Redis, this makes each sync of the disk last for as long as the file `slow` is in its folder. */
#include <sys/syscall.h>
#include <unistd.h>

int fdatasync(int file) {
  while (access("slow", F_OK) == 0) usleep(1000);
  return syscall(SYS_fdatasync, file);
}
