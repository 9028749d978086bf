import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.*;

/** Each input line is "train.arff TAB probe.arff TAB switches". A form feed ends each part. */
public class RunJ48 {
    static Instances read(String path) throws IOException {
        Instances data = new Instances(new FileReader(path, StandardCharsets.UTF_8));
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }

    public static void main(String[] args) throws Exception {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        for (String job; (job = jobs.readLine()) != null; ) {
            String[] parts = job.split("\t", -1);
            J48 model = new J48();
            model.setOptions(Utils.splitOptions(parts[2]));
            model.buildClassifier(read(parts[0]));
            out.print("Options: " + parts[2] + "\n\n" + model + "\f");
            Instances probes = read(parts[1]);
            for (int i = 0; i < probes.numInstances(); i++) {
                Instance probe = probes.instance(i);
                String shares = Arrays.toString(model.distributionForInstance(probe));
                out.println("[" + (int) model.classifyInstance(probe) + ", " + shares + "]");
            }
            out.print("\f");
        }
        out.flush();
    }
}
