#include <functional>

using namespace std;

static function<int()> counter()
{
    int n = 0;
    return [&n] {
        return ++n; /* BLAME dead-frame */
    };
}

int main()
{
    return counter()();
}
