#include "kernel/host/launch.h"

#include "kernel/devices/log.h"
#include "kernel/files/path.h"
#include "kernel/files/root.h"
#include "kernel/host/collect.h"
#include "kernel/host/streams.h"
#include "kernel/host/time_limit.h"
#include "kernel/process/process.h"
#include "kernel/terminal/terminal.h"

struct launch launch;

static void read_optional_files(void)
{
    struct inode *file;
    if ((file = directory_find(root_directory, ".collect")))
        collect_read_request(file);
    if ((file = directory_find(root_directory, ".time-limit")))
        contents_read(file, 0, &time_limit, sizeof time_limit);
    directory_remove(root_directory, ".collect");
    directory_remove(root_directory, ".time-limit");
}

void launch_read(struct arguments *arguments)
{
    struct inode *file = directory_find(root_directory, ".launch");
    struct inode *home = directory_find(root_directory, "home");
    if (!file || !home || contents_read(file, 0, &launch, sizeof launch) != sizeof launch ||
        launch.argument_count == 0)
        give_up("the boot option `hosted` is for the cutaway command's own archives");

    char piece[256];
    for (uint64_t offset = sizeof launch; offset < file->size; offset += sizeof piece)
        buffer_append(&arguments->strings, piece, contents_read(file, offset, piece, sizeof piece));
    arguments->argument_count = launch.argument_count;
    arguments->environment_count = launch.environment_count;
    directory_remove(root_directory, ".launch");
    read_optional_files();

    streams_init(launch.terminals);
    if (launch.terminals) {
        terminal.size = launch.window;
        terminal.settings = launch.settings;
    }
    inode_release(current_process->working_directory);
    current_process->working_directory = inode_hold(home);
}
