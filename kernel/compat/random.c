/* Random bytes, which a C library asks for while it starts. */
#include <linux/random.h>

#include "kernel/devices/random.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"

long sys_getrandom(vaddr_t buffer, size_t size, unsigned flags)
{
    char bytes[256];
    size_t done = 0;
    if (flags & ~(GRND_NONBLOCK | GRND_RANDOM | GRND_INSECURE))
        return -EINVAL;
    while (done < size && !(done && preemption_point())) {
        size_t count = MIN(size - done, sizeof bytes);
        random_fill(bytes, count);
        if (copy_to_user(buffer + done, bytes, count))
            return done ? (long)done : -EFAULT;
        done += count;
    }
    return done;
}
