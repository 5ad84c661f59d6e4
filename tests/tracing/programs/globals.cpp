#include <iostream>

struct Point {
    int x, y;
    Point(int x, int y) : x(x), y(y)
    {
    }
};

Point origin(0, 1);

static Point moved(const Point &from)
{
    return Point(from.x + 3, from.y);
}

int main()
{
    Point there = moved(origin);
    std::cout << there.x << "\n";
}
