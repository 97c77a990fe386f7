// One turn of a host, in which a test chooses each step after it has seen the last one's result.

export class SteeredTurn {
  /** The text of the request that the model is about to answer. */
  request;
  #model;
  #ended;
  #onRequest;
  #answer;

  /** Calls `prompt`, which lasts as long as the turn, and waits for the turn's first request. */
  static async begin(model, prompt) {
    const turn = new SteeredTurn();
    turn.#model = model;
    model.chooseStep = (request) =>
      new Promise((answer) => {
        turn.#answer = answer;
        turn.#onRequest(request);
      });
    turn.#ended = prompt();
    await turn.#nextRequest();
    return turn;
  }

  /** Has the model take a step, and waits for the request that holds its result. */
  async take(step) {
    this.#answer(step);
    await this.#nextRequest();
  }

  /** Has the model answer in words, and waits for the turn to end. */
  async end() {
    this.#model.chooseStep = undefined;
    this.#answer(undefined);
    await this.#ended;
  }

  async #nextRequest() {
    const arrived = new Promise((resolve) => (this.#onRequest = resolve));
    const endedEarly = this.#ended.then(() => {
      throw new Error("the turn ended before the next request");
    });
    this.request = await Promise.race([arrived, endedEarly]);
  }
}
