// The figures around the pair: the person's count, their goal, milestones and the team's progress.

import { byId, setText, settings, withCommas } from "./dom.js";

const REFRESH_MS = 60_000;
const CHEER_MS = 6000;

export class Motivation {
  #server;
  #refreshedAt = -Infinity;
  #total = settings.mine + settings.elsewhere;
  #totalAtMidnight = null;
  #cheerTimer;

  constructor(server) {
    this.#server = server;
    if (byId("today")) this.#refresh();
    else this.#refreshedAt = performance.now();
  }

  show(answered) {
    setText(byId("mine"), withCommas(answered - settings.before));
    const quota = byId("quota");
    if (quota) quota.value = answered - settings.before;
    this.#total = answered + settings.elsewhere;
    this.#showToday();
  }

  /** The person has just given a new answer. */
  celebrate(answered) {
    const total = answered + settings.elsewhere;
    const { milestones } = settings;
    if (this.#totalAtMidnight !== null && total - this.#totalAtMidnight === byId("today").max) {
      this.#cheer("You have reached today’s goal.");
    } else if (milestones.includes(total) || total % milestones.at(-1) === 0) {
      this.#cheer(`That makes ${withCommas(total)}. Thank you!`);
    }
    if (performance.now() - this.#refreshedAt > REFRESH_MS) this.#refresh();
  }

  #cheer(text) {
    setText(byId("cheer"), text);
    clearTimeout(this.#cheerTimer);
    this.#cheerTimer = setTimeout(() => setText(byId("cheer"), ""), CHEER_MS);
  }

  #showToday() {
    if (this.#totalAtMidnight === null) return;
    const today = Math.max(0, this.#total - this.#totalAtMidnight);
    byId("today").value = today;
    setText(byId("today-count"), withCommas(today));
  }

  async #refresh() {
    this.#refreshedAt = performance.now();
    const progress = await this.#server.progress().catch(() => null); // the next one will do
    if (!progress) return;
    if (progress.today !== null && byId("today")) {
      this.#totalAtMidnight = progress.total - progress.today;
      this.#showToday();
    }
    const team = progress.team[settings.language];
    if (team && byId("team")) {
      Object.assign(byId("team"), { max: team.size, value: team.finished });
      setText(byId("team-count"), `${withCommas(team.finished)} of ${withCommas(team.size)}`);
    }
  }
}
