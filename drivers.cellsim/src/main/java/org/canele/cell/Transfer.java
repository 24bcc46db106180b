package org.canele.cell;

/**
 * A legal transfer between an SPE and another unit.
 *
 * @param lines the transactions that it takes on the bus
 * @param stalls whether its list stops after it
 * @param landing moves the bytes
 */
record Transfer(
    int unit, boolean outward, int bytes, int lines, boolean stalls, Runnable landing) {}
