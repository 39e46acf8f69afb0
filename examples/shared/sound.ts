/** A sound in Web Audio, for the examples whose engine has none. It is silent until it has been read. */
export class Sound {
  #samples: AudioBuffer | undefined;
  #output: AudioContext | undefined;

  async read(content: Response): Promise<void> {
    const decoder = new OfflineAudioContext({ length: 1, sampleRate: 44100 });
    this.#samples = await decoder.decodeAudioData(await content.arrayBuffer());
  }

  play(): void {
    // Browsers refuse sound until the player has pressed something.
    if (!this.#samples || !navigator.userActivation.hasBeenActive) return;
    this.#output ??= new AudioContext();
    const source = new AudioBufferSourceNode(this.#output, { buffer: this.#samples });
    source.connect(this.#output.destination);
    source.start();
  }
}
