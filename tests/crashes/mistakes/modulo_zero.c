int main(void)
{
    unsigned hash = 4000000000u, buckets = 0;
    return hash % buckets; // here
}
