#include <vector>

using namespace std;

int main()
{
    vector<int> v{1};
    int &first = v[0];
    v.push_back(2);
    return first; /* BLAME use-after-free */
}
