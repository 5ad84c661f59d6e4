#include <list>

using namespace std;

int main()
{
    list<int> l{1, 2};
    for (auto it = l.begin(); it != l.end(); ++it) /* BLAME use-after-free */
        l.erase(it);
}
