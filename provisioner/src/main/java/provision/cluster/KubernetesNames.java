package provision.cluster;

import java.util.regex.Pattern;

/** The forms that Kubernetes allows for names, labels and taints. */
final class KubernetesNames {
    private static final String PART = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
    private static final String WORD = "[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?";
    private static final String KEY = "(?:(?=[^/]{1,253}/)" + PART + "(?:\\." + PART + ")*/)?" + WORD;

    static final Pattern SUBDOMAIN = Pattern.compile("(?=.{1,253}$)" + PART + "(?:\\." + PART + ")*");
    static final Pattern LABEL_KEY = Pattern.compile(KEY);
    static final Pattern LABEL_VALUE = Pattern.compile("(?:" + WORD + ")?");
    static final Pattern TAINT =
            Pattern.compile("(" + KEY + ")(?:=(" + WORD + ")?)?:(NoSchedule|PreferNoSchedule|NoExecute)");

    private KubernetesNames() {}
}
