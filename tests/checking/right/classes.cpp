#include <algorithm>
#include <deque>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

using namespace std;

#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <unordered_map>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

struct Named {
    string name = "a name that is too long for the string itself";
    virtual ~Named() = default;
};

struct Square : Named, Shape {
    double side;

    explicit Square(double s) : side(s)
    {
    }

    double area() const override
    {
        return side * side;
    }
};

struct Partly {
    int set, unset;
    char letter;

    Partly(int n) : set(n)
    {
    }
};

static int risky(int n)
{
    char note[20] = "x";
    vector<int> v(n);
    if (n > 2)
        throw runtime_error(note);
    return risky(n + 1);
}

int main()
{
    vector<unique_ptr<Shape>> shapes;
    for (int i = 0; i < 20; i++)
        shapes.push_back(make_unique<Square>(20 - i));
    sort(shapes.begin(), shapes.end(), [](auto &a, auto &b) { return a->area() < b->area(); });
    shapes.erase(shapes.begin() + 3);
    vector<Partly> partly;
    for (int i = 0; i < 40; i++)
        partly.push_back(i);
    partly.insert(partly.begin(), 5);
    partly.pop_back();
    map<string, int> counts;
    unordered_map<int, string> names;
    istringstream in("b a b 12 3.5 z");
    string word;
    int n;
    double real;
    char letter;
    for (int i = 0; i < 3 && in >> word; i++)
        counts[word]++, names[i] = word;
    in >> n >> real >> letter;
    for (int i = 0; i < 100; i++)
        try {
            risky(0);
        } catch (const exception &error) {
            word += error.what();
        }
    size_t bytes = 0;
    for (int byte = 0; byte < 256; byte++)
        for (size_t size : {1, 8, 40}) {
            string s(size, byte), t = s + s;
            for (char c : t)
                bytes += c == (char)byte;
        }
    vector<bool> bits(70);
    bits[69] = true;
    bits.push_back(false);
    deque<int> d(300, 1);
    d.push_front(2);
    list<int> l{3, 1};
    l.sort();
    set<int> s{1};
#ifdef __cpp_lib_optional
    optional<int> none;
    auto other = none;
    cout << other.has_value();
#endif
    auto shared = make_shared<Partly>(1);
    function<int()> f = [=] { return shared->set; };
    string *many = new string[3];
    delete[] many;
    cout << shapes[0]->area() << counts["b"] << names[1] << n << real << letter << word.size()
         << partly[39].set << bytes << bits[69] << d[0] << l.front() << s.count(1) << f() << endl;
}
