#include <string>
#include <vector>

int main()
{
    std::vector<std::string> words;
    words[0] = "first"; // here
}
