def add(a, b):
    return a + b


print("Sum:", add(int(input("First: ")), int(input("Second: "))))
