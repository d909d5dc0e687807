#include <iostream>

int main() {
    int a, b;
    std::cout << "First: ";
    std::cin >> a;
    std::cout << "Second: ";
    std::cin >> b;
    std::cout << "Sum: " << a + b << '\n';
}
