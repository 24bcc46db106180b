package org.canele.cell;

/** A command that the hardware would refuse. Nothing of it has been carried out. */
public final class RuleViolation extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Rule rule;

  RuleViolation(Rule rule, int spe, String command) {
    super("SPE " + spe + ": " + command + " breaks the rule " + rule + ": " + rule.statement());
    this.rule = rule;
  }

  /** Returns the rule that was broken. */
  public Rule rule() {
    return rule;
  }
}
