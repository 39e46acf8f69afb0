/* One sound, played through SDL's queue. On a machine with no sound device it is silent. */
#ifndef SOUND_H
#define SOUND_H

#include <SDL.h>

typedef struct {
  SDL_AudioDeviceID device;
  Uint8 *samples;
  Uint32 size;
} Sound;

static void sound_free(Sound *sound) {
  if (sound->device) SDL_CloseAudioDevice(sound->device);
  SDL_FreeWAV(sound->samples);
  *sound = (Sound){0};
}

/* Takes a WAV file, and opens a device in its format. A file that is no sound changes nothing. */
static void sound_read(Sound *sound, const void *data, size_t size) {
  Sound fresh = {0};
  SDL_AudioSpec format;
  if (!SDL_LoadWAV_RW(SDL_RWFromConstMem(data, (int)size), 1, &format, &fresh.samples, &fresh.size)) {
    SDL_Log("cannot read the sound: %s", SDL_GetError());
    return;
  }
  sound_free(sound);
  format.samples = 512; /* a short buffer, so that the sound starts at once */
  fresh.device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
  if (fresh.device) SDL_PauseAudioDevice(fresh.device, 0);
  *sound = fresh;
}

static void sound_play(const Sound *sound) {
  if (!sound->device) return;
  SDL_ClearQueuedAudio(sound->device);
  SDL_QueueAudio(sound->device, sound->samples, sound->size);
}

#endif
