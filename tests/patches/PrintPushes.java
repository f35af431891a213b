import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import tickbench.patch.Pushes;

/** For each line of bodies, a line with each one's push and how many it touches. */
public class PrintPushes {
    public static void main(String[] arguments) {
        new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
            double[] bodies = Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
            Pushes pushes = new Pushes(bodies);
            StringBuilder out = new StringBuilder();
            for (int mob = 0; mob < bodies.length / Pushes.FIELDS; mob++) {
                out.append(pushes.x(mob) + " " + pushes.z(mob) + " " + pushes.touching(mob) + " ");
            }
            System.out.println(out);
        });
    }
}
