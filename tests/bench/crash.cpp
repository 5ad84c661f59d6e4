// Crashes if it is given an argument.
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Pupil {
    std::string name;
    std::vector<int> marks;
};

int main(int argc, char **)
{
    std::vector<int> marks{4, 5};
    std::map<std::string, Pupil *> pupils{{"Ada", new Pupil{"Ada", marks}}};
    Pupil *found = pupils[argc > 1 ? "Bob" : "Ada"];
    std::cout << marks[0] + found->marks.size() << '\n';
}
