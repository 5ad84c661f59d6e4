/* Goes through 64 pages three times, and uses 8 of them much more often than the others. */
static int grid[64][1024];

int main(void)
{
    for (int pass = 0; pass < 3; pass++) {
        for (int row = 0; row < 64; row++) {
            grid[row][0]++;
            grid[row % 8][1]++;
        }
    }
}
