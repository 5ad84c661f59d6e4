#include <vector>

using namespace std;

int main()
{
    vector<int> v;
    return v.back(); /* BLAME out-of-bounds */
}
