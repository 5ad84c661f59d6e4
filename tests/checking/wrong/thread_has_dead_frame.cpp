#include <thread>
static int *counter()
{
    int count = 0;
    int *pointer = &count;
    return pointer;
}
int main()
{
    std::thread([] {
        int *count = counter();
        ++*count; // BLAME dead-frame
    }).join();
}
