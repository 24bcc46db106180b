package org.canele.onesided.spi;

/**
 * Names one of a rank's queues.
 *
 * @param domain a hash of the domain's name
 */
public record QueueAddress(long domain, long number) {}
