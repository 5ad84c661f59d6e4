#include <deque>
#include <list>
#include <map>
#include <unordered_set>

int main()
{
    std::list<int> numbers = {4, 5};
    std::map<int, char> letters = {{1, 'a'}};
    std::unordered_set<int> seen = {9};
    std::deque<int> waiting = {6, 7};
    numbers.front() = 8;
    return 0;
}
