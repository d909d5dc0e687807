const terminal = require("readline").createInterface({ input: process.stdin, output: process.stdout });
terminal.question("First: ", (first) => {
  terminal.question("Second: ", (second) => {
    const [a, b] = [Number(first), Number(second)];
    console.log("Sum: " + (a + b));
    terminal.close();
  });
});
