#include <vector>

using namespace std;

int main()
{
    vector<int> v{1, 2};
    v.reserve(8);
    return *v.end(); /* BLAME out-of-bounds */
}
