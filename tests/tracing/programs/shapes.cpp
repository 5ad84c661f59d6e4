#include <vector>

struct Box {
    int side;
    explicit Box(int length) : side(length)
    {
    }
    int area() const
    {
        if (side < 0)
            throw side;
        return side * side;
    }
};

int main()
{
    std::vector<int> numbers{4, 5};
    Box *box = new Box(-2);
    try {
        box->area();
    } catch (int) {
        delete box;
    }
    return 0;
}
