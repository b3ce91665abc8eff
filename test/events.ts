import { Event } from "../shared/index.ts";

/** All Events but one: a new API server sometimes warns of its own Service's address. */
export const eventsIn = ({ client }) => client.list(Event, { fields: { reason: { not: "ClusterIPNotAllocated" } } });
