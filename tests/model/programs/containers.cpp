// Each variable's comment is how Cutaway must show it.
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using namespace std;

struct Pupil {
    string name;
    vector<int> marks;
};

int main()
{
    // clang-format off
    string s = "hi"; // "hi"
    string longer(20, 'x'); // "xxxxxxxxxxxxxxxxxxxx"
    vector<int> v{1, 2, 3}; // {1, 2, 3}
    vector<int> none; // {}
    vector<char> huge(1 << 24, 'a'); // {97 'a', 97 'a', 97 'a', 97 'a', 97 'a', 97 'a', 97 'a', ...}
    vector<bool> bits{true, false, true}; // {true, false, true}
    vector<vector<double>> rows{{0.5}, {}}; // {{0.5}, {}}
    array<short, 2> a{4, 5}; // {4, 5}
    list<double> l{1.5, 2.5}; // {1.5, 2.5}
    deque<int> d{8, 9}; // {7, 8, 9}
    stack<int> pile{deque<int>{6}}; // {6}
    map<string, int> m{{"b", 2}, {"a", 1}}; // {["a"] = 1, ["b"] = 2}
    set<long long> t{3, 1, 2}; // {1, 2, 3}
    multiset<int> twice{1, 1}; // {1, 1}
    unordered_map<int, double> um{{1, 0.5}}; // {[1] = 0.5}
    unordered_set<double> us{2.5}; // {2.5}
    unordered_set<string> words{"w"}; // {"w"}
    pair<int, string> both{1, "x"}; // {first = 1, second = "x"}
    Pupil p{"Ada", {5}}; // {name = "Ada", marks = {5}}
    unique_ptr<Pupil> nobody; // NULL
    // clang-format on
    auto one = make_unique<int>(4);
    auto shared = make_shared<Pupil>(p);
    d.push_front(7);
    return *one + shared->marks[0] + nobody->marks.front();
}
