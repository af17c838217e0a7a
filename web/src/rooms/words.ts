import { agentNamed } from '../api/shared';
import { nameOf } from '../sidebar/agents';

/** What an agent is called now. One that has been removed goes by the name that it had. */
export const called = (agent: string, formerly?: string) => nameOf(agentNamed(agent) ?? { id: agent, name: formerly });
