import java.util.Scanner;

public class Sums {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("First: ");
        int a = in.nextInt();
        System.out.print("Second: ");
        int b = in.nextInt();
        System.out.println("Sum: " + (a + b));
    }
}
