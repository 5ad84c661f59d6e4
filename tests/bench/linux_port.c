/* Linux's /init for the streams benchmark. It loads the modules named by its arguments, and runs
 * /copy on the kind of virtio port that carries Cutaway's streams. One byte says that it is ready.
 */
#include <err.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (syscall(SYS_finit_module, open(argv[i], O_RDONLY), "", 0) != 0)
            err(1, "%s", argv[i]);
    if (mount("dev", "/dev", "devtmpfs", 0, NULL) != 0)
        err(1, "/dev");

    int port;
    while ((port = open("/dev/vport0p1", O_RDWR)) < 0)
        usleep(10000);
    if (dup2(port, 0) < 0 || dup2(port, 1) < 0 || write(port, "!", 1) != 1)
        err(1, "the port");
    execl("/copy", "copy", NULL);
    err(1, "/copy");
}
