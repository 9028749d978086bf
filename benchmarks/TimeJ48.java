import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints the CPU seconds of each of 30 builds on one ARFF file, in one JVM. */
public class TimeJ48 {
    public static void main(String[] args) throws Exception {
        Instances data = new Instances(new FileReader(args[0]));
        data.setClassIndex(data.numAttributes() - 1);
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        for (int build = 0; build < 30; build++) {
            J48 model = new J48();
            long start = clock.getCurrentThreadCpuTime();
            model.buildClassifier(data);
            System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9);
        }
    }
}
