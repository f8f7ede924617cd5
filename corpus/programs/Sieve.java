// A compact source file, whose main is an instance method.
int sieve(int limit) {
    boolean[] composite = new boolean[limit];
    int count = 0;
    for (int n = 2; n < limit; n++) {
        if (composite[n]) continue;
        count++;
        for (int multiple = n * n; multiple < limit; multiple += n) composite[multiple] = true;
    }
    return count;
}

void main() {
    IO.println(sieve(500) + " primes");
}
