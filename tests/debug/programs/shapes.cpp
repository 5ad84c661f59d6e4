// C++'s frames: this, references, objects passed and returned. A parameter called pN holds N.
struct Counter {
    int count;

    explicit Counter(int p1) : count(p1)
    {
    }

    Counter(const Counter &other) : count(other.count)
    {
    }

    int add(int p2)
    {
        return count += p2;
    }
};

static Counter doubled(Counter original, int &calls, int p3)
{
    Counter result(original);
    calls += p3;
    return result;
}

int main()
{
    int calls = 0;
    Counter counter(1);
    auto add = [&](int p4) { return counter.add(2) + p4; };
    return doubled(counter, calls, 3).count + add(4) == 0;
}
