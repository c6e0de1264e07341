package provision.plan;

/** A pure function from observations to findings. */
public interface Check {}
