#include <stack>

using namespace std;

int main()
{
    stack<int> s;
    return s.top(); /* BLAME out-of-bounds */
}
